import { expect, test } from "vitest";
import { denial } from "../../src/rest/export-request.ts";

test.each([
  [401, "missing", 'Bearer realm="ambience"'],
  [401, "expired", 'Bearer error="invalid_token"'],
  [403, "instance", 'Bearer error="insufficient_scope"'],
])("a %i for the reason %s challenges as RFC 6750 says", (status, reason, challenge) => {
  expect(denial(status, reason, "").reply.headers).toEqual({ "WWW-Authenticate": challenge });
});
