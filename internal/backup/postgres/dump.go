package postgres

import (
	"bufio"
	"bytes"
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
	// LongestRow is in bytes, give or take one read. row is the length of the present one so far.
	LongestRow, row int64

	output   *process.Output
	buffered *bufio.Reader
	// finish is called at the end of the output.
	finish func() error
	// past sees the same moment as the dump, and present sees what has been committed since.
	past, present session
	layout        layout
	names         []name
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
	args := []string{
		// restic compresses, and finds more repeats in plain data.
		"--format=custom", "--compress=0", "--snapshot=" + snapshot,
		// The setting client_encoding would change characters.
		// Under another collation, a row can belong in another partition.
		"--encoding=" + d.past.PgConn().ParameterStatus("server_encoding"), "--load-via-partition-root",
	}
	if l.isSuperuser() {
		args = append(args, "--role="+l.user.Name)
	}
	if d.output, err = process.Start(ctx,
		func(ctx context.Context) *exec.Cmd { return l.command(ctx, "pg_dump", args...) },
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
		d.names, err = all[name](ctx, d.past, unlockedNames)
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
	if d.row += int64(n); bytes.IndexByte(p[:n], '\n') >= 0 {
		d.LongestRow, d.row = max(d.LongestRow, d.row), 0
	}
	if errors.Is(err, io.EOF) {
		err = cmp.Or(d.finish(), err)
	}
	return n, err
}

// A name is that of a schema with tables, or of an enum's value.
type name struct{ ID, Text string }

// No lock keeps these from being renamed.
// pg_dump would then read another table of the same name, or write an unknown value.
const unlockedNames = `select distinct 'schema ' || n.oid, 'the schema ' || n.nspname from ` + relations + ` where c.relkind = 'r' and ` + isUsers + `
	union all select 'value ' || oid, 'the value ' || enumlabel from pg_enum`

func (d *Dump) checkEnd(ctx context.Context) error {
	if err := <-d.counted; err != nil {
		return report.Passingf(err, "the database's rows could not be counted, and nothing is saved")
	}
	now, err := all[name](ctx, d.present, unlockedNames)
	if err != nil {
		return report.Passingf(err, dumpFailed)
	}
	was := map[string]string{}
	for _, n := range d.names {
		was[n.ID] = n.Text
	}
	var renamed []string
	for _, n := range now {
		if text, isOld := was[n.ID]; isOld && text != n.Text {
			renamed = append(renamed, text)
		}
	}
	if slices.Sort(renamed); len(renamed) > 0 {
		return report.Passingf(nil, "a migration has renamed %s during the dump, and nothing is saved", report.Some(renamed))
	}
	return nil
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
	d.past.close()
	d.present.close()
}
