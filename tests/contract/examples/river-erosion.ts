// Uplift and strata have workers of their own.
export const large = (demOf) => ({ dem: demOf(400, 330), uplift: 1e-4, strata: "canyon" });
