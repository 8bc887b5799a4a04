root: true
extends: eslint:recommended
parserOptions: { ecmaVersion: 2020 }
# The files are joined into one script, whose names tsc checks.
rules: { no-undef: off, no-unused-vars: [error, { vars: local }], eqeqeq: error, semi: error }
