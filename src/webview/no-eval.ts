import * as z from 'zod';

// zod tries `new Function` when the first schema is made, which the page's policy forbids.
z.config({ jitless: true });
