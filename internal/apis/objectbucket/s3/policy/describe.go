package policy

import (
	"cmp"
	"encoding/json"
	"strings"
)

// Describe names each statement of anyone's policy: by its Sid, or else by its
// effect and actions.
func Describe(text string) []string {
	type statement struct {
		Sid       string `json:"Sid"`
		Effect    string `json:"Effect"`
		Action    list   `json:"Action"`
		NotAction list   `json:"NotAction"`
	}
	var many envelope[statement]
	if json.Unmarshal([]byte(text), &many) != nil {
		// A policy with one statement needs no list.
		var one struct {
			Statement statement `json:"Statement"`
		}
		if json.Unmarshal([]byte(text), &one) != nil {
			return nil
		}
		many.Statement = []statement{one.Statement}
	}
	described := make([]string, len(many.Statement))
	for i, s := range many.Statement {
		actions := strings.Join(s.Action, " ")
		if len(s.NotAction) > 0 {
			actions = "all but " + strings.Join(s.NotAction, " ")
		}
		described[i] = cmp.Or(s.Sid, s.Effect+" "+actions)
	}
	return described
}
