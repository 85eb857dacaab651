package app_test

import (
	"net/http/cookiejar"
	"testing"

	"tandem/harness"
)

func (c caller) post(path, body string) (int, string) {
	return c.request(c.t.Context(), "POST", path, body)
}

func TestAFormRunsAsATask(t *testing.T) {
	send, called := sender(t)
	s := skillSite(t, "")
	s.writeSkill("send.yaml", send("/sent"))
	server := s.serve()

	sum := server.state(server.post("/v1/tasks?wait=1m", `{"input":"1 + 1","skill":"calculator","form":{"expression":"2^70"}}`))
	if string(sum.Value) != "1180591620717411303424" || sum.Route.By != "caller" || sum.Usage != (harness.Usage{}) {
		t.Errorf("got %+v", sum)
	}
	server.wantAt("/v1/tasks/"+sum.TaskID+"/trace", `"form":{"expression":"2^70"}`, `"kind":"execute"`)
	for body, want := range map[string]string{
		`{"input":"x","skill":"calculator","form":{"sum":1}}`:           `"code":"invalid_form"`,
		`{"input":"x","skill":"calculator","form":[]}`:                  "JSON object",
		`{"input":"x","form":{}}`:                                       "name its skill",
		`{"input":"x","skill":"list_files","form":{},"world":"office"}`: "leave out",
	} {
		_, got := server.post("/v1/tasks?wait=1m", body)
		wantText(t, got, want)
	}

	waiting := server.state(server.post("/v1/tasks?wait=1m", `{"input":"Try it","skill":"send","form":{}}`))
	if waiting.Approval == nil || called.Load() == "/sent" {
		t.Fatalf("it did not wait for an approval: %+v", waiting)
	}
	server.stop()
	server = s.serve()
	task := "/v1/tasks/" + waiting.TaskID
	server.state(server.post(task+"/approve", `{"id":"`+waiting.Approval.ID+`"}`))
	if server.wantAt(task+"?wait=1m", `"status":"done"`); called.Load() != "/sent" {
		t.Error("the approved call did not run")
	}
	_, refusal := server.post(task+"/replay", "")
	wantText(t, refusal, "409", "its own form")
}

func TestABrowserSignsInAndLooksAround(t *testing.T) {
	s := skillSite(t, "token: a-token-that-is-long-enough\n")
	s.writeSkill("rate.yaml", constant("rate", 1))
	server := s.serve()
	server.client.Jar, _ = cookiejar.New(nil)
	server.wantAt("/", "<html")
	server.wantAt("/v1/tasks", `"status":401`)
	server.post("/v1/login", `{"token":"a-token-that-is-long-enough"}`)

	task := "/v1/tasks/" + server.use("rate").TaskID
	_, replayed := server.post(task+"/replay", "")
	wantText(t, replayed, `"same":true`)
	server.wantAt("/v1/taks", `"status":404`)
	server.wantAt(task+"/cancel", `"status":405`)
	server.wantAt("/openapi.json", `"/v1/login"`, `"/v1/activity"`, `"/v1/office"`)
}
