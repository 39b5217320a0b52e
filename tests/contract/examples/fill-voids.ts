/** The hole is too large to be closed, so it must be kept; a smaller one would not be. */
export default (dem) => ({ dem, maxArea: 9000 });
