// The sample of Fashion-MNIST that comes with gradbook.

export const SIDE = 28;
export const AREA = SIDE * SIDE;
export const KINDS = "t-shirt,trouser,pullover,dress,coat,sandal,shirt,sneaker,bag,ankle boot".split(",");

/** The bytes of a gzipped IDX file, without its header. */
export async function fetchFashion(name: `${"train" | "t10k"}-${"images" | "labels"}`): Promise<Uint8Array> {
  const response = await fetch(`data/${name}.bin`);
  if (!response.ok || !response.body) throw new Error(`${response.url} gave HTTP status ${response.status}`);
  const unpacked = new Response(response.body.pipeThrough(new DecompressionStream("gzip")));
  const bytes = new Uint8Array(await unpacked.arrayBuffer());
  return bytes.slice(4 + 4 * bytes[3]);
}

/** White on black. */
export function fashionPicture(images: Uint8Array, index: number): ImageData {
  const image = new ImageData(SIDE, SIDE);
  for (let pixel = 0; pixel < AREA; pixel++) {
    image.data.fill(images[index * AREA + pixel], 4 * pixel, 4 * pixel + 3)[4 * pixel + 3] = 255;
  }
  return image;
}
