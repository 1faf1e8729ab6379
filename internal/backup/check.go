package backup

import (
	"context"
	"log"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/postgres"
	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A checkCommand runs when a schedule is new or has changed. It writes nothing.
type checkCommand struct {
	Target     string `env:"TARGET" help:"The name of the database's Secret."`
	AskVersion bool   `env:"ASK_VERSION" help:"Connect to the database, and report its version."`
}

func (c *checkCommand) Run(ctx context.Context, p *Pod, out *report.Report) error {
	// Its Job has no deadline, so that it can wait for an image.
	ctx, stop := context.WithTimeout(ctx, 10*time.Minute)
	defer stop()
	if _, err := postgres.ClientVersion(ctx); err != nil {
		return err
	}
	repo, err := p.repository(ctx)
	if err != nil {
		return err
	}
	list, err := repo.List(ctx)
	if err != nil {
		return err
	}
	log.Print(list)
	if out.Backups = list.Good(c.Target); !c.AskVersion {
		return nil
	}
	server, err := p.server()
	if err == nil {
		out.ServerVersion, err = server.Version(ctx)
	}
	return err
}
