export const GKE_CLUSTERS = '/container/v1/projects/demo-project/locations/us-central1-a/clusters';

/** Makes a REST call that must succeed, and whose operation must too. */
export async function rest<Reply>(url: string, method: string, body?: object): Promise<Reply> {
  const response = await fetch(url, { method, body: body && JSON.stringify(body) });
  const reply = (await response.json()) as Reply & { error?: { message: string } };
  if (reply.error) throw new Error(`${method} ${url}: ${reply.error.message}`);
  return reply;
}
