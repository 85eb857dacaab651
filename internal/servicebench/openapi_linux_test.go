package servicebench

import (
	"os/exec"
	"testing"
)

// BenchmarkSchemathesis looks for a 5xx, or a reply that is off the OpenAPI document. It needs
// schemathesis on the PATH (pip install schemathesis).
func BenchmarkSchemathesis(b *testing.B) {
	program, err := exec.LookPath("schemathesis")
	if err != nil {
		b.Skip(err)
	}
	n := serve(b, setup{})
	check := exec.Command(program, "run", n.url+"/openapi.json", "--max-examples", "100", "--seed", "1", "--continue-on-failure", "--checks",
		"not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance")
	check.Dir = b.TempDir()
	out, err := check.CombinedOutput()
	if err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	b.Logf("%s", out[max(len(out)-400, 0):])
}
