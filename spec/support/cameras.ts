/** An entry of INRIA's cameras.json, for a camera that looks along +Z. */
export const cameraAt = (position, { name, width, height, focal }) => ({
  img_name: name,
  width,
  height,
  fx: focal,
  fy: focal,
  position,
  rotation: [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
  ],
});
