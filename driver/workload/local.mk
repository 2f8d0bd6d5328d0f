motley_SOURCES += driver/workload/workload.c driver/workload/workload.h \
	driver/workload/account_size.c \
	driver/workload/accounts.c driver/workload/accounts.h \
	driver/workload/columns.c driver/workload/columns.h \
	driver/workload/header.c driver/workload/header.h \
	driver/workload/jobcomp.c driver/workload/jobs_csv.c \
	driver/workload/reader.h \
	driver/workload/sacct.c driver/workload/sacct_json.c \
	driver/workload/seed.c driver/workload/seed.h \
	driver/workload/spelling.c driver/workload/spelling.h \
	driver/workload/swf.c driver/learn.c

if HAVE_SCDOC
man_MANS += docs/man/motley-learn.1
endif
