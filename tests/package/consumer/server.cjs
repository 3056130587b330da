const rlwasm = require('rlwasm');
const { survey } = require('./survey.js');

require('rlwasm/env');
survey(rlwasm, (name) => `public/${name}`).then((found) => console.log(JSON.stringify(found)));
