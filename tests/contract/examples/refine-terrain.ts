export default (dem) => ({ dem, cellSize: 15 });

export const large = (demOf) => ({ dem: demOf(200, 170), cellSize: 15 });
