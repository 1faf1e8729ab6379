package workflow

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"
)

const (
	token = "the-jobs-token"
	bot   = "github-actions[bot]"
)

type account struct {
	Login string `json:"login"`
}

type comment struct {
	ID   int     `json:"id"`
	User account `json:"user"`
	Body string  `json:"body"`
}

// gitHub stands in for GitHub's API, with the comments of one pull request.
type gitHub struct {
	mu       sync.Mutex
	comments []comment
}

func (g *gitHub) add(login, body string) {
	g.comments = append(g.comments, comment{ID: len(g.comments), User: account{login}, Body: body})
}

func (g *gitHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	defer g.mu.Unlock()
	const issues = "/repos/acme/team-a/issues/"
	var sent comment
	_ = json.NewDecoder(r.Body).Decode(&sent)
	w.Header().Set("Content-Type", "application/json")

	mux := http.NewServeMux()
	// Each comment has a page of its own.
	mux.HandleFunc("GET "+issues+"7/comments", func(http.ResponseWriter, *http.Request) {
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		if page+1 < len(g.comments) {
			w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?page=%d>; rel="next"`, r.Host, r.URL.Path, page+1))
		}
		_ = json.NewEncoder(w).Encode(append([]comment{}, g.comments[page:min(page+1, len(g.comments))]...))
	})
	mux.HandleFunc("POST "+issues+"7/comments", func(http.ResponseWriter, *http.Request) { g.add(bot, sent.Body) })
	for i := range g.comments {
		mux.HandleFunc("PATCH "+issues+"comments/"+strconv.Itoa(i), func(http.ResponseWriter, *http.Request) { g.comments[i].Body = sent.Body })
	}
	switch {
	case r.Header.Get("Authorization") != "token "+token:
		w.WriteHeader(http.StatusUnauthorized)
	case len(sent.Body) > 65536:
		w.WriteHeader(http.StatusUnprocessableEntity)
	default:
		mux.ServeHTTP(w, r)
	}
}

// ours returns the text of the workflow's comments.
func (g *gitHub) ours() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	var bodies []string
	for _, c := range g.comments {
		if c.User.Login == bot {
			bodies = append(bodies, c.Body)
		}
	}
	return bodies
}
