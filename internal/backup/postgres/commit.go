package postgres

import (
	"context"
	"log"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/platform/function-objectbucket/internal/backup/process"
)

// CommitNothing puts a commit into a server's log, and changes no data. It only saves time, so it only logs a failure.
func CommitNothing(ctx context.Context, url string) {
	err := process.Retry(ctx, time.Minute, func(ctx context.Context) error {
		connection, err := pgx.Connect(ctx, url)
		if err != nil {
			return err
		}
		defer connection.Close(ctx) //nolint:errcheck // The commit is made.
		_, err = connection.Exec(ctx, "begin read write; select pg_current_xact_id(); commit")
		return err
	})
	if err != nil && ctx.Err() == nil {
		log.Print("The source takes no commit, so the search can take some minutes.")
	}
}
