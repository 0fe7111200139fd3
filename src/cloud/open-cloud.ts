import { type Cloud, type CloudOptions, startKernel } from './kernel/start-kernel.ts';
import { adminService } from './services/admin/admin-service.ts';

const SERVICES = [adminService];

/** The whole control plane, as a transport. */
export function openCloud(options: CloudOptions = {}): Cloud {
  return startKernel(SERVICES, options);
}
