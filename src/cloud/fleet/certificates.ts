import 'reflect-metadata';
import { createPrivateKey, KeyObject, webcrypto } from 'node:crypto';
import { isIP } from 'node:net';
import { AsnConvert } from '@peculiar/asn1-schema';
import * as asn1 from '@peculiar/asn1-x509';
import * as x509 from '@peculiar/x509';

/** A certificate and its private key, both PEM. */
export interface KeyPair {
  certificate: string;
  key: string;
}

export interface Validity {
  notBefore: Date;
  notAfter: Date;
}

const P256 = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };

const newKeys = (): Promise<webcrypto.CryptoKeyPair> => webcrypto.subtle.generateKey(P256, true, ['sign', 'verify']);

function toPem(certificate: x509.X509Certificate, keys: webcrypto.CryptoKeyPair): KeyPair {
  const key = KeyObject.from(keys.privateKey).export({ type: 'pkcs8', format: 'pem' }).toString();
  return { certificate: `${certificate.toString('pem')}\n`, key };
}

/** As structured attributes, so that a comma in a user's name stays part of it. */
const subjectOf = (commonName: string, group?: string): x509.Name =>
  new x509.Name([...(group ? [{ O: [{ utf8String: group }] }] : []), { CN: [{ utf8String: commonName }] }]);

/** Allows names in one domain, and no address. */
function onlyWithin(domain: string): x509.Extension {
  const subtrees = (...names: Partial<asn1.GeneralName>[]): asn1.GeneralSubtrees =>
    new asn1.GeneralSubtrees(names.map((name) => new asn1.GeneralSubtree({ base: new asn1.GeneralName(name) })));
  const constraints = new asn1.NameConstraints({
    permittedSubtrees: subtrees({ dNSName: domain }),
    excludedSubtrees: subtrees({ iPAddress: '0.0.0.0/0' }, { iPAddress: '::/0' }),
  });
  return new x509.Extension(asn1.id_ce_nameConstraints, true, AsnConvert.serialize(constraints));
}

/** With a `domain`, it can vouch for no name outside it. */
export async function createAuthority(commonName: string, validity: Validity, domain?: string): Promise<KeyPair> {
  const keys = await newKeys();
  const extensions = [
    new x509.BasicConstraintsExtension(true, undefined, true),
    new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign | x509.KeyUsageFlags.cRLSign, true),
    await x509.SubjectKeyIdentifierExtension.create(keys.publicKey),
    ...(domain ? [onlyWithin(domain)] : []),
  ];
  const name = subjectOf(commonName);
  return toPem(
    await x509.X509CertificateGenerator.createSelfSigned({
      name,
      keys,
      signingAlgorithm: P256,
      extensions,
      ...validity,
    }),
    keys,
  );
}

async function issue(
  authority: KeyPair,
  subject: x509.Name,
  validity: Validity,
  purpose: x509.Extension[],
): Promise<KeyPair> {
  const keys = await newKeys();
  const issuer = new x509.X509Certificate(authority.certificate);
  const issuerKey = createPrivateKey(authority.key).export({ type: 'pkcs8', format: 'der' });
  const certificate = await x509.X509CertificateGenerator.create({
    subject,
    issuer: issuer.subjectName,
    publicKey: keys.publicKey,
    signingKey: await webcrypto.subtle.importKey('pkcs8', issuerKey, P256, false, ['sign']),
    signingAlgorithm: P256,
    extensions: [
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.digitalSignature, true),
      ...purpose,
      await x509.AuthorityKeyIdentifierExtension.create(issuer.publicKey),
    ],
    ...validity,
  });
  return toPem(certificate, keys);
}

export function issueClientCertificate(
  authority: KeyPair,
  commonName: string,
  validity: Validity,
  group?: string,
): Promise<KeyPair> {
  return issue(authority, subjectOf(commonName, group), validity, [
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.clientAuth]),
  ]);
}

export function issueServerCertificate(
  authority: KeyPair,
  host: string,
  validity: Validity,
  aliases: string[] = [],
): Promise<KeyPair> {
  const names = [host, ...aliases].map((value) => ({ type: isIP(value) ? ('ip' as const) : ('dns' as const), value }));
  return issue(authority, subjectOf(host), validity, [
    new x509.ExtendedKeyUsageExtension([x509.ExtendedKeyUsage.serverAuth]),
    new x509.SubjectAlternativeNameExtension(names),
  ]);
}
