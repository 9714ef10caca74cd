import { Validator } from "@seriousme/openapi-schema-validator";
import Ajv from "ajv/dist/2020.js";
import { expect, it } from "vitest";
import { READ_PARAMETERS, ROUTE_PARAMETERS } from "../../src/routes/parameters.ts";
import { ROUTES } from "../../src/routes/table.ts";
import { samples } from "../support/samples.ts";
import { startServer } from "../support/servers.ts";

const operationsOf = ({ paths }) =>
  Object.entries(paths).flatMap(([path, item]) =>
    Object.entries(item).map(([method, one]) => ({ path, method, ...one })),
  );

it("is valid OpenAPI 3.1, with every route and parameter", async () => {
  const server = await startServer({ basePath: "/data" });
  const document = await server.json("/data/-/openapi.json");
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect([validator.version, document.servers]).toEqual(["3.1", [{ url: "/data" }]]);

  const operations = operationsOf(document);
  const shapeOf = (method, path) => `${method.toLowerCase()} ${path.replace(/:\w+|\*|\{\w+\}/g, "_")}`;
  const described = operations.map(({ method, path }) => shapeOf(method, path));
  for (const { method, path } of ROUTES) expect(described).toContain(shapeOf(method, path));
  expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  const names = document.paths["/{id}/{path}"].get.parameters.map(({ name }) => name);
  expect(names).toEqual(["id", "path", ...Object.keys({ ...READ_PARAMETERS, ...ROUTE_PARAMETERS })]);
});

it("describes the answers that are given, and the bodies that are taken", async () => {
  const server = await startServer({ files: samples("sales.xlsx", "stock.csv") });
  const { paths, components } = await server.json("/-/openapi.json");
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const fits = ({ content }, data) => ajv.validate({ ...content["application/json"].schema, components }, data);
  const cells = "/{id}/tables/{table}/{ref}";
  const reads = [
    ["/", "/"],
    ["/{id}", "/sales"],
    ["/-/search", "/-/search?q=tea&wait=30"],
    ...["values", "grid", "records"].map((shape) => [cells, `/sales/tables/1/A1%3AC3?shape=${shape}`]),
  ];
  for (const [template, address] of reads)
    expect(fits(paths[template].get.responses[200], await server.json(address)), address).toBe(true);
  expect(fits(paths["/{id}"].get.responses[200], await server.json("/"))).toBe(false);
  expect(ajv.validate(components.schemas.Problem, (await server.get("/nope")).json())).toBe(true);
  const batch = await server.admin("POST", "/-/batch", { addresses: ["/stock/A1", "/nope"] });
  expect(fits(paths["/-/batch"].post.responses[200], batch.json())).toBe(true);

  const bodies = [
    ["post", "/-/tokens", { role: "read", expiresIn: 60 }, { role: "king" }],
    ["post", "/-/links", { address: "/stock/A1" }, {}],
    ["post", "/-/batch", { addresses: [] }, { address: "/stock/A1" }],
    ["patch", "/-/resources/{id}", { meta: { title: null }, maxAge: null }, { access: "secret" }],
    ["put", "/-/resources/{id}/tags/{tag}", {}, { version: 3 }],
  ];
  for (const [method, path, ...goodAndBad] of bodies) {
    const verdicts = [];
    for (const body of goodAndBad) {
      const { status } = await server.admin(method.toUpperCase(), path.replace(/\{\w+\}/g, "stock"), body);
      verdicts.push(fits(paths[path][method].requestBody, body), status < 300);
    }
    expect(verdicts, path).toEqual([true, true, false, false]);
  }
});
