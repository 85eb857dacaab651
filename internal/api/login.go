package api

import (
	"net/http"
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	front "tandem/internal/server"
)

// documentLogin describes the route that package server answers, since only that knows the token.
func (s *server) documentLogin() {
	signIn := post(front.LoginPath, "sign-in", "Trade the token for a cookie that lasts 30 days")
	signIn.RequestBody = s.requestBody(reflect.TypeFor[front.Credentials]())
	for _, op := range []huma.Operation{
		get(front.LoginPath, "get-login", "Learn whether a token is needed, and whether the caller has shown it"),
		signIn,
		remove(front.LoginPath, "sign-out", "Clear the cookie"),
	} {
		op.Security = []map[string][]string{{}}
		op.Responses = map[string]*huma.Response{
			"200":     {Description: http.StatusText(http.StatusOK), Content: s.content(jsonType, reflect.TypeFor[front.Login]())},
			"default": {Description: "Error", Content: s.content("application/problem+json", reflect.TypeFor[Problem]())},
		}
		s.api.OpenAPI().AddOperation(&op)
	}
}
