// Runs Khronos's validator on .glb files, and fails if it finds an error in any.
const { readFileSync } = require("node:fs");
const { validateBytes } = require("gltf-validator");

const SEVERITIES = ["error", "warning"];

async function main(files) {
    for (const file of files) {
        const { issues } = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
        console.log(`${file}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
        for (const { severity, code, pointer, message } of issues.messages) {
            if (severity in SEVERITIES) console.log(`  ${SEVERITIES[severity]} ${code} at ${pointer}: ${message}`);
        }
        if (issues.numErrors > 0) process.exitCode = 1;
    }
}

main(process.argv.slice(2)).catch((cause) => {
    console.error(cause);
    process.exitCode = 1;
});
