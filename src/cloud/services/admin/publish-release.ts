import { invalidField } from '../../../api/api-error.ts';
import type { PublishReleaseResponse, Release } from '../../../api/generated/slipway.v1.ts';
import type { Context } from '../../kernel/context.ts';
import type { Service } from '../../kernel/service.ts';

export function publishRelease(
  cloud: Context,
  { product, version = '', ...rest }: Release,
  services: Service[],
): PublishReleaseResponse {
  const publishers = services.flatMap(({ releases }) => releases ?? []);
  const publisher = publishers.find((candidate) => candidate.product === product);
  if (!publisher)
    throw invalidField(
      'product',
      `must be ${publishers
        .map((known) => known.product)
        .sort()
        .join(' or ')}`,
    );
  const channel = rest.channel?.toUpperCase() ?? 'REGULAR';
  return { release: { product, channel, version }, clustersBehind: publisher.publish(cloud, channel, version) };
}
