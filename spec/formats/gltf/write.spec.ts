import { readFileSync } from 'node:fs';
import { Logger, NodeIO } from '@gltf-transform/core';
import validator from 'gltf-validator';
import { converted, expectClose, savedAsPly } from '../../support/formats.ts';
import { randomSplats } from '../../support/splats.ts';

const scene = { ...randomSplats(40, { degree: 4 }), origin: [4e6, 16, 0] };
const exported = async () => converted(await savedAsPly(scene), 'a.glb');

test('glTF-Validator finds no fault, but for the names of an extension that is newer than it', async () => {
  const { issues } = await validator.validateBytes(
    new Uint8Array(readFileSync((await exported()).path)),
  );
  const isNewName = ({ code, pointer }) =>
    code === 'MESH_PRIMITIVE_INVALID_ATTRIBUTE' && pointer.includes('/KHR_gaussian_splatting:');
  expect(issues.messages.filter((each) => each.severity < 2 && !isNewName(each))).toEqual([]);
});

test("glTF-Transform finds the scene in it, half a turn about X from the PLY's", async () => {
  const { path, notes } = await exported();
  const [node] = (await new NodeIO().setLogger(new Logger(Logger.Verbosity.SILENT)).read(path))
    .getRoot()
    .listNodes();
  const [primitive] = node.getMesh().listPrimitives();
  const values = (name) => primitive.getAttribute(`KHR_gaussian_splatting:${name}`).getArray();
  const coefficient = (index, sign) =>
    scene.harmonics
      .filter((_, i) => Math.floor((i % 75) / 3) === index)
      .map((value) => sign * value);

  expectClose(node.getTranslation(), [4e6, -16, 0]);
  expectClose(
    primitive.getAttribute('POSITION').getArray(),
    scene.positions.map((value, i) => (i % 3 > 0 ? -value : value)),
  );
  expectClose(values('SCALE'), scene.scales);
  expectClose(values('OPACITY'), scene.opacities);
  const [x, y, z, w] = scene.rotations;
  expectClose(values('ROTATION').slice(0, 4), [w, -z, y, -x]);
  expectClose(values('SH_DEGREE_0_COEF_0'), coefficient(0, 1));
  expectClose(values('SH_DEGREE_1_COEF_1'), coefficient(2, -1));
  expectClose(values('SH_DEGREE_3_COEF_6'), coefficient(15, 1));
  expect(notes).toMatch(/dropped the harmonics above degree 3/);
});
