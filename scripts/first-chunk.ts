// What every server needs for its first reply. Node takes longer to open a file than to compile a small one, and the
// bundler would cut this code into dozens. Injected everywhere, it all lands in one chunk.
import '../src/api/ip-range.ts';
import '../src/app/serve-cloud.ts';
import '../src/app/shell-quote.ts';
import '../src/cloud/fleet/cluster-tokens.ts';
import '../src/cloud/fleet/drain.ts';
import '../src/cloud/kernel/methods/apply-mask.ts';
import '../src/cloud/kernel/methods/check-fields.ts';
import '../src/cloud/kernel/methods/check-labels.ts';
import '../src/cloud/kernel/methods/etag.ts';
import '../src/cloud/kernel/operations/long-running.ts';
