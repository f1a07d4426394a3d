import react from '@vitejs/plugin-react';
import { defaultClientConditions, defineConfig } from 'vite';

export default defineConfig({
  plugins: [react()],
  resolve: { conditions: ['@tierline/source', ...defaultClientConditions] },
  // The server puts each response's nonce in its place.
  html: { cspNonce: '__CSP_NONCE__' },
  build: {
    outDir: '../../dist/apps/web',
    emptyOutDir: true,
    // The content security policy allows no font in a data address.
    assetsInlineLimit: 0,
    // With one style sheet, the order of the rules does not depend on which screens were visited.
    cssCodeSplit: false,
    // The libraries have no side effects, so only what the pages use of them is bundled, and nothing of Node's.
    rolldownOptions: {
      external: /^node:/,
      treeshake: { moduleSideEffects: [{ test: /\/libs\/.*\.ts$|^node:/, sideEffects: false }] },
    },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 600,
  },
});
