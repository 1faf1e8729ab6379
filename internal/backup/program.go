// Package backup is the program that runs in the Jobs of a BackupSchedule, a restore and an archive.
// Package job has their manifests.
package backup

import (
	"context"
	"errors"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/postgres"
	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/backup/repository"
)

// A Program is the command line. A Job sets its fields as variables.
type Program struct {
	Pod Pod `embed:""`

	Install       installCommand       `cmd:"" help:"Copy this program into the scratch folder."`
	InstallRestic installResticCommand `cmd:"" help:"Copy restic and the certificates into the scratch folder."`
	Check         checkCommand         `cmd:"" help:"Find out whether a backup can run, and list the backups."`
	Save          saveCommand          `cmd:"" help:"Make a backup, verify it, and remove the expired ones."`
	Restore       restoreCommand       `cmd:"" help:"Fill an empty database from a backup."`

	Reach     reachCommand     `cmd:"" help:"Find out whether an archive's bucket can be reached."`
	Find      findCommand      `cmd:"" help:"Find the state in an archive that a new server starts from."`
	Test      testCommand      `cmd:"" help:"Recover from an archive into a scratch server, and remove the expired lives."`
	UnpackLog unpackLogCommand `cmd:"" help:"Give that server a file of the log."`
}

// A Pod is what every command knows of its surroundings.
type Pod struct {
	Scratch    string        `default:"/scratch" env:"SCRATCH" help:"The only folder to write to."`
	ReportFile string        `default:"/dev/termination-log" env:"REPORT_FILE" help:"Where to write the report."`
	Patience   time.Duration `default:"30s" env:"PATIENCE" help:"How long the database or the bucket may be out of reach."`

	Bucket       string `env:"BUCKET_NAME" help:"The bucket."`
	Path         string `env:"REPOSITORY_PATH" help:"The repository's folder in the bucket."`
	Endpoint     string `env:"AWS_ENDPOINT_URL_S3" help:"The URL of a server that is not AWS."`
	Region       string `env:"AWS_REGION" help:"That server's region."`
	BucketRegion string `env:"BUCKET_REGION" help:"The bucket's region on AWS."`
	AWSEndpoint  string `env:"S3_ENDPOINT" help:"The URL of S3 on AWS, in which {region} stands for the bucket's."`
	CABundle     string `env:"CA_BUNDLE" help:"More certificates to trust, in PEM."`

	Host          string `env:"PGHOST" help:"The database's host."`
	Port          string `env:"PGPORT" help:"Its port."`
	Database      string `env:"PGDATABASE" help:"Its name."`
	User          string `env:"PGUSER" help:"The application's user."`
	Password      string `env:"PGPASSWORD" help:"That user's password."`
	AdminUser     string `env:"ADMIN_USER" help:"A superuser, if there is one."`
	AdminPassword string `env:"ADMIN_PASSWORD" help:"That user's password."`
	SSLMode       string `env:"PGSSLMODE" help:"As for psql."`
	CA            string `env:"DATABASE_CA,DATABASE_CA_CRT" help:"The CA of the database's certificate, in PEM."`
}

func (p *Pod) repository(ctx context.Context) (*repository.Repository, error) {
	l := repository.Location{Endpoint: p.Endpoint, Region: p.Region, Bucket: p.Bucket, Path: p.Path}
	// On EKS, AWS_REGION is the cluster's.
	if p.Endpoint == "" {
		l.Region, l.Endpoint = p.BucketRegion, endpointOnAWS(p.BucketRegion)
		if p.AWSEndpoint != "" {
			l.Endpoint = strings.ReplaceAll(p.AWSEndpoint, "{region}", p.BucketRegion)
		}
	}
	return repository.Open(ctx, repository.Options{Location: l, Scratch: p.Scratch, Patience: p.Patience})
}

// awaitsAdmin reports whether the operator had not yet made the superuser's Secret when the pod started.
func (p *Pod) awaitsAdmin() bool { return p.AdminUser != "" && p.AdminPassword == "" }

func (p *Pod) server() (*postgres.Server, error) {
	app := postgres.User{Name: p.User, Password: p.Password}
	s := &postgres.Server{
		Host: p.Host, Port: p.Port, Database: p.Database, SSLMode: p.SSLMode, App: app, Admin: app, Patience: p.Patience,
	}
	if p.AdminPassword != "" {
		s.Admin = postgres.User{Name: p.AdminUser, Password: p.AdminPassword}
	}
	// With a CA, a weaker mode would check the certificate too.
	switch {
	case !strings.HasPrefix(p.SSLMode, "verify-"):
		return s, nil
	case p.CA == "":
		s.CAFile = filepath.Join(p.Scratch, certificatesFile)
		return s, nil
	default:
		s.CAFile = filepath.Join(p.Scratch, "database-ca.crt")
		return s, os.WriteFile(s.CAFile, []byte(p.CA), 0o600)
	}
}

// Finish writes the report of a command that has ended, and returns the exit code.
func (p *Pod) Finish(ctx context.Context, out *report.Report, err error) int {
	code := 0
	if err != nil {
		log.Println("Failed:", err)
		if errors.Is(ctx.Err(), context.Canceled) {
			err = report.Passingf(nil, "its pod was ended")
		}
		failure := report.FailureOf(err)
		out.Failure, code = failure.Cause, failure.ExitCode
	}
	if out.Note != "" {
		log.Println(out.Note)
	}
	if err := os.WriteFile(p.ReportFile, out.Encode(), 0o600); err != nil {
		log.Println("Cannot write the report:", err)
	}
	return code
}
