/** Test options that skip when a program is missing. In CI the test runs, and so fails. */
export const unlessInstalled = (path, name) => ({
  skip: !path && !process.env.CI && `${name} is not installed`,
});
