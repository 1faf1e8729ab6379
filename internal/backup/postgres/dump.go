package postgres

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"os/exec"
	"slices"
	"sync"
	"time"

	"example.com/platform/function-objectbucket/internal/backup/process"
	"example.com/platform/function-objectbucket/internal/backup/report"
)

// A Dump is pg_dump's output, in its custom format. Reading it ends with an error unless it is whole.
type Dump struct {
	// Time is the first whole second after the moment that the dump shows.
	Time    time.Time
	HasRows bool
	// Contents are complete once the dump has been read.
	Contents Contents

	output   *process.Output
	buffered *bufio.Reader
	// finish is called at the end of the output.
	finish func() error
	// past sees the same moment as the dump, and present sees what has been committed since.
	past, present session
	layout        layout
	schemas       []string
	counted       chan error
	stop          context.CancelFunc
}

const dumpFailed = "the dump has failed, and nothing is saved"

// ErrNeedsBypass is in the error of a dump whose user may not read every row.
var ErrNeedsBypass = errors.New("row security applies to the user")

// StartDump returns a dump that no migration has spoiled. pg_dump takes its snapshot before its locks,
// and a table that is rewritten in between looks empty.
func (s *Server) StartDump(ctx context.Context) (*Dump, error) {
	const tries = 8
	for try := 1; ; try++ {
		d := &Dump{Contents: Contents{User: s.App.Name}}
		changed, err := d.start(ctx, s.as(s.Admin, s.Database))
		if err == nil && len(changed) == 0 {
			return d, nil
		}
		d.Close()
		switch {
		case len(changed) == 0:
			return nil, report.Passingf(err, dumpFailed)
		case try == tries:
			return nil, report.Passingf(nil, "a migration has changed %s each time the dump began", report.Some(changed))
		}
		log.Printf("A migration has changed %s while the dump began. Starting again.", report.Some(changed))
		if err := process.Sleep(ctx, time.Duration(try*try)*s.Patience/100); err != nil {
			return nil, err
		}
	}
}

// start returns the tables that have changed between the snapshot and pg_dump's locks.
func (d *Dump) start(ctx context.Context, l login) (changed []string, err error) {
	ctx, d.stop = context.WithCancel(ctx)
	if d.past, err = l.connect(ctx); err != nil {
		return nil, err
	}
	var snapshot string
	if err := d.past.exec(ctx, "begin isolation level repeatable read, read only"); err != nil {
		return nil, err
	}
	if err := d.past.QueryRow(ctx, "select pg_export_snapshot()").Scan(&snapshot); err != nil {
		return nil, err
	}
	d.Time = time.Now().UTC().Truncate(time.Second).Add(time.Second)
	if d.output, err = process.Start(ctx,
		// restic compresses, and finds more repeats in plain data.
		func(ctx context.Context) *exec.Cmd {
			return l.command(ctx, "pg_dump", "--format=custom", "--compress=0", "--snapshot="+snapshot)
		},
		func(err error) error { return report.Passingf(err, dumpFailed) },
	); err != nil {
		return nil, err
	}
	if d.present, err = l.connect(ctx); err != nil {
		return nil, err
	}
	if err := d.readPast(ctx, l.user.Name); err != nil {
		return nil, err
	}

	// pg_dump writes its first byte when it has all its locks.
	d.buffered = bufio.NewReader(d.output)
	_, dumpErr := d.buffered.Peek(1)
	now, err := readLayout(ctx, d.present)
	if err != nil {
		return nil, err
	}
	if changed = d.layout.changedIn(now); len(changed) > 0 || dumpErr != nil {
		return changed, dumpErr
	}
	d.finish = sync.OnceValue(func() error { return d.checkEnd(ctx) })
	return nil, d.startCounting(ctx)
}

func (d *Dump) readPast(ctx context.Context, user string) (err error) {
	guarded, err := texts(ctx, d.past, `select c.oid::regclass::text from `+relations+`
		where c.relkind = 'r' and c.relrowsecurity and row_security_active(c.oid) and `+isUsers+` and not `+isInExtension+` order by 1`)
	if len(guarded) > 0 {
		return report.Finalf(ErrNeedsBypass, "row security hides rows of %s. As an administrator, run ALTER ROLE %s BYPASSRLS", report.Some(guarded), identifier(user))
	}
	if err == nil {
		d.layout, err = readLayout(ctx, d.past)
	}
	if err == nil {
		d.schemas, err = texts(ctx, d.past, `select distinct n.oid || ' ' || n.nspname from `+relations+` where c.relkind = 'r' and `+isUsers)
	}
	return err
}

// The rows are counted beside the dump, whose locks keep migrations away.
func (d *Dump) startCounting(ctx context.Context) (err error) {
	if d.Contents.Tables, err = listTables(ctx, d.past); err != nil {
		return err
	}
	c, err := newCounter(ctx, d.past)
	if err != nil {
		return err
	}
	if d.HasRows, err = c.hasRows(ctx, d.Contents.Tables); err != nil {
		return err
	}
	d.counted = make(chan error, 1)
	go func() {
		defer close(d.counted)
		d.counted <- d.count(ctx, c)
	}()
	return nil
}

func (d *Dump) count(ctx context.Context, c counter) error {
	if err := readContents(ctx, d.past, &d.Contents); err != nil {
		return err
	}
	if err := c.countAll(ctx, d.Contents.Tables); err != nil {
		return err
	}
	// A small dump can end first, and then a count may have seen a migration's result.
	now, err := readLayout(ctx, d.present)
	changed := d.layout.changedIn(now)
	for i, t := range d.Contents.Tables {
		if _, hasChanged := slices.BinarySearch(changed, t.Name); hasChanged {
			d.Contents.Tables[i].Rows = nil
		}
	}
	return errors.Join(err, d.past.exec(ctx, "rollback"))
}

// Read implements io.Reader.
func (d *Dump) Read(p []byte) (int, error) {
	n, err := d.buffered.Read(p)
	if err == io.EOF {
		err = cmp.Or(d.finish(), err)
	}
	return n, err
}

// No lock keeps a schema from being renamed, and pg_dump then reads another table of the same name.
func (d *Dump) checkEnd(ctx context.Context) error {
	if err := <-d.counted; err != nil {
		return report.Passingf(err, "the database's rows could not be counted, and nothing is saved")
	}
	renamed, err := texts(ctx, d.present, `select name from unnest($1::text[]) was, substr(was, strpos(was, ' ') + 1) name, pg_namespace
		where oid = split_part(was, ' ', 1)::oid and nspname <> name order by 1`, d.schemas)
	switch {
	case err != nil:
		return report.Passingf(err, dumpFailed)
	case len(renamed) > 0:
		return report.Passingf(nil, "a migration has renamed the schema %s during the dump, and nothing is saved", report.Some(renamed))
	default:
		return nil
	}
}

// Close ends the dump, which frees its locks.
func (d *Dump) Close() {
	d.stop()
	if d.output != nil {
		d.output.Close()
	}
	if d.counted != nil {
		<-d.counted
	}
	for _, s := range []session{d.past, d.present} {
		if s.Conn != nil {
			s.close()
		}
	}
}
