/** A use of real clients against a Slipway server, kept apart from the user's real cloud and state. */
export interface Trial {
  url: string;
  token?: string | undefined;
  /** The certificate, as PEM, that vouches for the server when it answers as Google's hosts. */
  authority: string;
  /** An absolute path, for what clients would otherwise keep in the user's home. */
  folder: string;
  /** Terraform's workspace. One cloud has one, so that its state describes no other. */
  workspace: string;
  /** The hosts that clients may still reach. */
  allow?: string[];
  /** The providers call the beta versions of the APIs. */
  beta?: boolean | undefined;
  project?: string | undefined;
}

/** Changes to an environment. `undefined` removes a variable. */
export type Variables = Record<string, string | undefined>;
