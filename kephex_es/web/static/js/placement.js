// Finding each box a free spot near the one it wants.

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const TRIES = 900;
const STRIDE = 5; // the spiral of tries reaches STRIDE × √TRIES pixels

/**
 * Boxes have a `width` and a `height`, and want their centre at the shares `x` and `y` of the frame.
 * Earlier ones choose first. Returns those that found room, with their centres in pixels.
 */
export function place(boxes, frame) {
  const placed = [];
  for (const box of boxes) {
    const [roomX, roomY] = [frame.width - box.width, frame.height - box.height];
    for (let turn = 0; turn < TRIES; turn++) {
      const reach = STRIDE * Math.sqrt(turn);
      const left = box.x * roomX + reach * Math.cos(turn * GOLDEN_ANGLE);
      const top = box.y * roomY + reach * Math.sin(turn * GOLDEN_ANGLE);
      const [x, y] = [left + box.width / 2, top + box.height / 2];
      const collides = (other) =>
        2 * Math.abs(other.x - x) < other.width + box.width && 2 * Math.abs(other.y - y) < other.height + box.height;
      if (left >= 0 && left <= roomX && top >= 0 && top <= roomY && !placed.some(collides)) {
        placed.push({ ...box, x, y });
        break;
      }
    }
  }
  return placed;
}
