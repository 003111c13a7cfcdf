/** The server answered, and said no. Any other failure means that it could not be reached. */
export class Refusal extends Error {}

/** A lab no longer knows who asks. The same request is worth sending once it does again. */
export class SignedOut extends Refusal {}
