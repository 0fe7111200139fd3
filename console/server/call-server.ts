const TOKEN_KEY = 'slipway-token';

export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** The token is kept for this tab alone, and is never put in a URL. */
export const keepToken = (token: string): void => sessionStorage.setItem(TOKEN_KEY, token);

export function authorization(token = sessionStorage.getItem(TOKEN_KEY)): Record<string, string> {
  return token ? { authorization: `Bearer ${token}` } : {};
}

export async function callServer<T>(path: string, init?: RequestInit): Promise<T> {
  const response = await fetch(path, { headers: authorization(), ...init });
  const body = (await response.json()) as T & { error?: { message: string } };
  if (!response.ok) throw new Refusal(response.status, body.error?.message ?? response.statusText);
  return body;
}
