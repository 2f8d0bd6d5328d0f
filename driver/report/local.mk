motley_SOURCES += driver/report/chart.c driver/report/chart.h \
	driver/report/curves.c driver/report/curves.h \
	driver/report/lines.c driver/report/lines.h \
	driver/report/page.c driver/report/page.h
