import { useState } from 'react';
import { callServer } from './call-server.ts';

export interface Control {
  /** Calls a method of the admin API. Its effect arrives as any other change does. */
  send: (path: string, body: object) => void;
  refusal: string | undefined;
}

export function useControl(): Control {
  const [refusal, setRefusal] = useState<string>();
  function send(path: string, body: object): void {
    callServer(`/slipway/v1/${path}`, { method: 'POST', body: JSON.stringify(body) }).then(
      () => setRefusal(undefined),
      (error: Error) => setRefusal(error.message),
    );
  }
  return { send, refusal };
}
