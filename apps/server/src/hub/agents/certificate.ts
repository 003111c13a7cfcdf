import { createPrivateKey, KeyObject, X509Certificate } from "node:crypto";
import { pinOf } from "@ambience/agent/protocol";
import { readTls } from "@ambience/live-cluster";
import { z } from "zod";
import { damaged, KeptFile } from "../records/kept-file.ts";
import type { ListenerSettings } from "./address.ts";

const fileName = "certificate.json";
const pems = z.object({ cert: z.string(), key: z.string() });
type Pems = z.infer<typeof pems>;

/** The user's own, or else one that the hub makes on first use. */
export async function openCertificate(
  hubFolder: string,
  own: ListenerSettings["tls"],
): Promise<Pems & { pin: string }> {
  const found = own ? readOwn(own) : await readOrMake(new KeptFile(hubFolder, fileName, pems));
  return { ...found, pin: pinOf(new X509Certificate(found.cert)) };
}

function readOwn(paths: NonNullable<ListenerSettings["tls"]>): Pems {
  try {
    return readTls("", paths);
  } catch (error) {
    throw new Error(`The hub cannot listen: ${(error as Error).message}.`);
  }
}

async function readOrMake(file: KeptFile<Pems>): Promise<Pems> {
  const kept = await file.read();
  if (kept && !isPair(kept)) throw damaged(fileName, "it is not a certificate and its key");
  if (kept) return kept;
  const made = await makeCertificate();
  await file.write(made);
  return made;
}

function isPair({ cert, key }: Pems): boolean {
  try {
    return new X509Certificate(cert).checkPrivateKey(createPrivateKey(key));
  } catch {
    return false;
  }
}

/** Agents trust its key, so it names no host. It never expires, as their clocks may be wrong. */
async function makeCertificate(): Promise<Pems> {
  // The library needs it, and both are loaded only this once.
  await import("reflect-metadata");
  const { X509CertificateGenerator } = await import("@peculiar/x509");
  const algorithm = { name: "ECDSA", namedCurve: "P-256", hash: "SHA-256" };
  const keys = await crypto.subtle.generateKey(algorithm, true, ["sign", "verify"]);
  const certificate = await X509CertificateGenerator.createSelfSigned({
    name: "CN=Ambience hub",
    keys,
    signingAlgorithm: algorithm,
    notBefore: new Date(0),
    notAfter: new Date("9999-12-31T23:59:59Z"),
  });
  const key = KeyObject.from(keys.privateKey).export({ type: "pkcs8", format: "pem" });
  return { cert: certificate.toString("pem"), key: key.toString() };
}
