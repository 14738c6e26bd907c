package doctor

import (
	"context"
	"path/filepath"

	"github.com/acpbot/acpbot/internal/locale"
	"github.com/acpbot/acpbot/internal/store"
)

const minFreeMiB = 100

func (d *Doctor) isolation(context.Context) Report {
	if d.onlyOnWorkers() {
		return Report{{"isolation", OK, locale.DoctorNothingToIsolate}}
	}
	if err := d.Hosts.Local.Isolation(); err != nil {
		return Report{{"isolation", Warning, locale.Of(err)}}
	}
	return Report{{"isolation", OK, locale.DoctorIsolated}}
}

func (d *Doctor) workspace(ctx context.Context) Report {
	dir, err := d.Hosts.Local.ResolveDir(ctx, "")
	if err != nil {
		return Report{{"workspace", Failure, locale.Of(err)}}
	}
	return Report{{"workspace", OK, locale.DoctorWritable.With(dir)}}
}

func (d *Doctor) database(context.Context) Report {
	if err := d.Store.Check(); err != nil {
		return Report{{"database", Failure, locale.DoctorDatabase.With(err)}}
	}
	return Report{{"database", OK, locale.DoctorWritable.With(filepath.Join(d.Config().DataDir, store.FileName))}}
}

func (d *Doctor) disk(context.Context) Report {
	free, err := freeBytes(d.Config().DataDir)
	switch {
	case err != nil:
		return Report{{"disk", Failure, locale.Of(err)}}
	case free>>20 < minFreeMiB:
		return Report{{"disk", Failure, locale.DoctorDiskLow.With(free>>20, d.Config().DataDir)}}
	default:
		return Report{{"disk", OK, locale.DoctorFree.With(free >> 20)}}
	}
}
