import type {
  Cluster,
  ClusterTelemetry_Type,
  LoggingComponentConfig_Component,
  MonitoringComponentConfig_Component,
} from '../../../../api/generated/container.v1beta1.ts';
import { invalid } from '../refusals.ts';

const LOGGING_SERVICE = 'logging.googleapis.com/kubernetes';
const MONITORING_SERVICE = 'monitoring.googleapis.com/kubernetes';

const LOGGED: LoggingComponentConfig_Component[] = ['SYSTEM_COMPONENTS', 'WORKLOADS'];
const MONITORED: MonitoringComponentConfig_Component[] = [
  'SYSTEM_COMPONENTS',
  'STORAGE',
  'HPA',
  'POD',
  'DAEMONSET',
  'DEPLOYMENT',
  'STATEFULSET',
  'CADVISOR',
  'KUBELET',
  'DCGM',
  'JOBSET',
];

/** The components that choosing a service leaves: none, those already on, or else the usual ones. */
function componentsFor<T>(
  service: string,
  only: string,
  current: T[] | undefined,
  usual: T[],
): { enableComponents?: T[] } {
  if (service === 'none') return {};
  if (service !== only) throw invalid(`The service "${service}" is not supported. Use "${only}" or "none".`);
  return { enableComponents: current ?? [...usual] };
}

export function setLoggingService(cluster: Cluster, service = LOGGING_SERVICE): void {
  const current = cluster.loggingConfig?.componentConfig?.enableComponents;
  cluster.loggingConfig = { componentConfig: componentsFor(service, LOGGING_SERVICE, current, LOGGED) };
}

export function setMonitoringService(cluster: Cluster, service = MONITORING_SERVICE): void {
  const current = cluster.monitoringConfig?.componentConfig?.enableComponents;
  const componentConfig = componentsFor(service, MONITORING_SERVICE, current, MONITORED);
  cluster.monitoringConfig = { ...cluster.monitoringConfig, componentConfig };
}

export function setTelemetry(cluster: Cluster, type: ClusterTelemetry_Type | undefined): void {
  if (!type) return;
  delete cluster.loggingConfig;
  setLoggingService(cluster, type === 'DISABLED' ? 'none' : undefined);
  setMonitoringService(cluster, type === 'DISABLED' ? 'none' : undefined);
  if (type === 'SYSTEM_ONLY') cluster.loggingConfig = { componentConfig: { enableComponents: ['SYSTEM_COMPONENTS'] } };
}

/** Logging and monitoring have three spellings. The lists of components are the truth, and the other two follow. */
export function fillObservability(cluster: Cluster): void {
  if (!cluster.loggingConfig?.componentConfig) setLoggingService(cluster, cluster.loggingService);
  if (!cluster.monitoringConfig?.componentConfig) setMonitoringService(cluster, cluster.monitoringService);
  const monitoring = cluster.monitoringConfig!;
  const logged = cluster.loggingConfig?.componentConfig?.enableComponents;
  const monitored = monitoring.componentConfig?.enableComponents;
  if ([logged, monitored].some((components) => components && !components.includes('SYSTEM_COMPONENTS')))
    throw invalid('Logging and monitoring must include SYSTEM_COMPONENTS when any other component is enabled.');
  monitoring.managedPrometheusConfig ??= monitored ? { enabled: true } : {};
  monitoring.advancedDatapathObservabilityConfig ??= {};
  cluster.loggingService = logged ? LOGGING_SERVICE : 'none';
  cluster.monitoringService = monitored ? MONITORING_SERVICE : 'none';
  const partial = logged || monitored ? 'SYSTEM_ONLY' : 'DISABLED';
  cluster.clusterTelemetry = { type: logged?.includes('WORKLOADS') ? 'ENABLED' : partial };
}
