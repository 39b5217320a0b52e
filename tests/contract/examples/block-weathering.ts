export default (dem) => ({ dem, steps: 30 });

export const large = (demOf) => ({ dem: demOf(400, 330), steps: 6 });
