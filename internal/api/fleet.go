package api

import (
	"context"
	"time"

	"tandem/internal/activity"
	"tandem/pool"
)

// fleetRoutes show what the server works with: its skills and its endpoints.
func (s *server) fleetRoutes() {
	route(s, get("/v1/skills", "list-skills", "List the skills"), s.listSkills)
	route(s, get("/v1/endpoints", "list-endpoints", "Show the endpoints and their health"), s.listEndpoints)
	if s.Activity != nil {
		route(s, get("/v1/activity", "get-activity", "Show the load of the last ten minutes"), s.getActivity)
	}
}

type skillsRequest struct {
	Records bool `query:"records" doc:"Add each skill's record."`
}

func (s *server) listSkills(ctx context.Context, in *skillsRequest) (_ *reply[SkillList], err error) {
	list := SkillList{Skills: orEmpty(s.Skills())}
	if s.SkillFiles != nil {
		list.Files = s.SkillFiles()
	}
	if in.Records {
		list.Records, err = s.Queue.SkillRecords(ctx)
	}
	return answer(list, err)
}

func (s *server) listEndpoints(context.Context, *struct{}) (*reply[pool.Stats], error) {
	return answer(s.Endpoints(), nil)
}

// Activity is the reply of /v1/activity.
type Activity struct {
	EverySeconds float64           `json:"every_seconds"`
	Samples      []activity.Sample `json:"samples" nullable:"false" doc:"Oldest first."`
}

type activityRequest struct {
	After time.Time `query:"after" doc:"Give only the samples after this time."`
}

func (s *server) getActivity(_ context.Context, in *activityRequest) (*reply[Activity], error) {
	return answer(Activity{activity.Every.Seconds(), s.Activity.After(in.After)}, nil)
}
