#!/usr/bin/env node
import './require-node.js';

// A plain import would be parsed, and refused by an old Node, before the check could run.
void import('./program.ts');
