import { format, named, nameOf, valueFor } from "./scalars.ts";
import { either, fields, type Shape } from "./shape.ts";

const setting = fields(
  {
    type: ["Its lidl type. Inside `{ }`, quote one that has a comma.", nameOf("types")],
    default: ["Its value in an instance that gives none.", valueFor("default")],
  },
  ["type"],
);

export const service: Shape = {
  title: "Ambience service",
  description: "What a service offers and needs: `services/NAME/service.yaml`.",
  ...fields(
    {
      format: ["The version of this file's format. 1 by default.", format],
      implements: ["The lidl service that it offers, with its namespace.", nameOf("interfaces")],
      needs: [
        "Its slots, each with the interface that it needs. C++ calls one as `deps.SLOT`.",
        named("The interface that this slot needs.", nameOf("interfaces")),
      ],
      config: [
        "Its config fields. C++ reads one as `config.FIELD`.",
        named("A lidl type, or `{ type, default }`.", either(nameOf("types"), setting)),
      ],
    },
    ["implements"],
  ),
};
