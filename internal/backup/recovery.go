package backup

import (
	"context"
	"errors"
	"log"
	"os"
	"time"

	"example.com/platform/function-objectbucket/internal/aws"
	"example.com/platform/function-objectbucket/internal/backup/archive"
	"example.com/platform/function-objectbucket/internal/backup/life"
	"example.com/platform/function-objectbucket/internal/backup/postgres"
	"example.com/platform/function-objectbucket/internal/backup/process"
	"example.com/platform/function-objectbucket/internal/backup/report"
	"example.com/platform/function-objectbucket/internal/backup/s3"
)

// These commands are about a PostgresDatabase's archive.

// bucketVariables are those of an ObjectBucket's ConfigMap and Secret.
type bucketVariables struct {
	Bucket       string `env:"BUCKET_NAME" help:"The bucket."`
	BucketRegion string `env:"BUCKET_REGION" help:"Its region on AWS."`
	Endpoint     string `env:"AWS_ENDPOINT_URL_S3" help:"The URL of a server that is not AWS."`
	Region       string `env:"AWS_REGION" help:"That server's region."`
	KeyID        string `env:"AWS_ACCESS_KEY_ID" help:"The key for that server."`
	Key          string `env:"AWS_SECRET_ACCESS_KEY" help:"Its secret."`
}

// A new pod can be ahead of its NetworkPolicies, and a new key ahead of its rights.
func (v bucketVariables) open(ctx context.Context, p *Pod) (a archive.Archive, err error) {
	server := s3.Server{Endpoint: v.Endpoint, Region: v.Region, KeyID: v.KeyID, Key: v.Key, CABundle: p.CABundle}
	if v.Endpoint == "" {
		server.Region, server.Endpoint = v.BucketRegion, endpointOnAWS(v.BucketRegion)
	}
	if a.Client, err = s3.Open(server); err != nil {
		return a, err
	}
	a.Bucket = v.Bucket
	return a, process.Retry(ctx, p.Patience, func(ctx context.Context) error {
		_, err := a.Lives(ctx)
		return err
	})
}

func endpointOnAWS(region string) string { return "https://s3." + region + "." + aws.Domain(region) }

type reachCommand struct {
	Own bucketVariables `embed:"" envprefix:"OWN_" prefix:"own-"`
}

func (c *reachCommand) Run(ctx context.Context, p *Pod, out *report.Report) error {
	own, err := c.Own.open(ctx, p)
	if err != nil {
		return err
	}
	out.Search = &report.Search{}
	return noteEarlierLives(ctx, own, out)
}

// noteEarlierLives is for a database that does not start from its own archive.
func noteEarlierLives(ctx context.Context, own archive.Archive, out *report.Report) error {
	lives, err := own.Lives(ctx)
	if len(lives) > 0 {
		out.Notef("This database has not started from the earlier one in its archive. " +
			"For its recoveryDays, restoreFrom.database with a time can still get that one.")
	}
	return err
}

type findCommand struct {
	Own    bucketVariables `embed:"" envprefix:"OWN_" prefix:"own-"`
	Source bucketVariables `embed:"" envprefix:"SOURCE_" prefix:"source-"`

	CopyTo string    `env:"COPY_TO" help:"With a source: the folder of the own bucket that gets the files."`
	Before time.Time `env:"BEFORE" help:"The time from which no commit counts."`

	State     life.Source   `env:"SOURCE_STATE" help:"What is known of the source's server."`
	Wait      time.Duration `env:"WAIT" default:"50s" help:"For how long the next file of the log may take."`
	SourceURL string        `env:"SOURCE_URL" help:"Where to make an empty commit, so that a quiet source shows that."`
}

func (c *findCommand) Run(ctx context.Context, p *Pod, out *report.Report) error {
	if c.SourceURL != "" {
		go postgres.CommitNothing(ctx, c.SourceURL)
	}
	err := c.find(ctx, p, out)
	outside, isOutside := errors.AsType[*archive.OutsideError](err)
	switch {
	case isOutside:
		out.Search = &report.Search{Window: outside.Window}
	case errors.Is(err, archive.ErrEmpty):
		out.Search = &report.Search{}
	case errors.Is(err, archive.ErrBehind):
		out.Search = &report.Search{IsBehind: true}
	default:
		return err
	}
	return nil
}

func (c *findCommand) find(ctx context.Context, p *Pod, out *report.Report) error {
	wish := archive.Wish{Before: c.Before, Source: c.State, Patience: c.Wait}
	from, err := c.Own.open(ctx, p)
	var to archive.Destination
	if c.CopyTo != "" && err == nil {
		to, err = from.Into(c.CopyTo), noteEarlierLives(ctx, from, out)
	}
	if c.CopyTo != "" && err == nil {
		from, err = c.Source.open(ctx, p)
	}
	if err != nil {
		return err
	}
	start, err := from.Find(ctx, wish)
	if err != nil {
		return err
	}
	point, err := start.Read(ctx, to)
	if err != nil {
		return err
	}
	if c.CopyTo != "" {
		point.Folder = c.CopyTo
	}
	if len(start.Skipped) > 0 && wish.Before.IsZero() {
		out.Notef("A later server was lost before its first base backup, and so were its commits.")
	}
	if start.MayLackCommits() {
		out.Notef("The source's archive ends at %s. If the source had later commits, they are missing.",
			point.Time.UTC().Format(time.RFC3339))
	}
	log.Printf("Found the base backup %s, and the log up to %s.", point.Backup, point.Time.Format(time.RFC3339Nano))
	out.Search = &report.Search{Point: point}
	return nil
}

type testCommand struct {
	Own bucketVariables `embed:"" envprefix:"OWN_" prefix:"own-"`

	Life         string `env:"LIFE" help:"The folder that the server writes to." required:""`
	Days         int    `env:"RETENTION_DAYS" help:"For how long earlier lives stay." required:""`
	ScratchBytes int64  `env:"SCRATCH_BYTES" help:"The space for the scratch server." required:""`
}

func (c *testCommand) Run(ctx context.Context, p *Pod, out *report.Report) error {
	a, err := c.Own.open(ctx, p)
	if err != nil {
		return err
	}
	var start *archive.Start
	// A new base backup's last log file comes a moment after it.
	err = process.Retry(ctx, p.Patience, func(ctx context.Context) (err error) {
		start, err = a.Find(ctx, archive.Wish{Life: c.Life})
		return err
	})
	if err != nil {
		return err
	}
	unpack := func(ctx context.Context, into *os.Root) (*report.Point, error) {
		return start.Read(ctx, archive.Unpacking(into))
	}
	rows, err := postgres.Replay{Folder: p.Scratch, Limit: c.ScratchBytes, Bytes: start.Bytes(), Unpack: unpack}.Run(ctx)
	if unfit, isUnfit := errors.AsType[*postgres.UnfitError](err); isUnfit {
		out.Notef("The last test only read the archive, because %s.", unfit.Why)
		_, err = unpack(ctx, nil)
	} else if err == nil {
		log.Printf("The archive has given back %d rows.", rows)
	}
	if err != nil {
		return err
	}
	return a.Expire(ctx, c.Life, time.Now().AddDate(0, 0, -c.Days))
}

type unpackLogCommand struct {
	File string `arg:""`
	To   string `arg:""`
}

func (c *unpackLogCommand) Run() error { return archive.UnpackLog(c.File, c.To) }
