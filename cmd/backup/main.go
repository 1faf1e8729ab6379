// Command backup runs in the Jobs that back a database up and restore it. The function's image has it as /backup.
package main

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
	_ "golang.org/x/crypto/x509roots/fallback" // The function's image has no root certificates.

	"example.com/platform/function-objectbucket/internal/backup"
	"example.com/platform/function-objectbucket/internal/backup/report"
)

func main() {
	log.SetFlags(0)
	var program backup.Program
	command := kong.Parse(&program, kong.Description("Makes, tests and restores the backups of a PostgreSQL database."))
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, os.Interrupt)
	command.BindTo(ctx, (*context.Context)(nil))
	var out report.Report
	code := program.Pod.Finish(ctx, &out, command.Run(&program.Pod, &out))
	stop()
	os.Exit(code)
}
