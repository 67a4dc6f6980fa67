import * as z from 'zod';

// zod tries `new Function` on its first schema, which the content security policy reports as a violation.
z.config({ jitless: true });
