motley_SOURCES += driver/workload/workload.c driver/workload/workload.h \
	driver/workload/header.c driver/workload/header.h \
	driver/workload/jobs_csv.c driver/workload/reader.h \
	driver/workload/swf.c
