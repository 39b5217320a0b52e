const example = (dem) => ({
  dem,
  temperature: { grid: dem.grid, values: dem.values.map((height) => 22 - height / 50) },
  precipitation: { grid: dem.grid, values: dem.values.map((height) => 2 * Math.abs(height)) },
});

export default example;
export const large = (demOf) => example(demOf(800, 700));
