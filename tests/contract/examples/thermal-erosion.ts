// Enough for seven threads.
export const large = (demOf) => ({ dem: demOf(700, 660), iterations: 300, talusAngle: 2 });
