// The package's worker: the site's kernel, in one script that a bundler need only copy.

import "./node-scope.js";
import "gradbook:kernel";
