motley_SOURCES += driver/main.c \
	driver/command.c driver/command.h \
	driver/slurm_client.c driver/slurm_client.h \
	driver/table.c driver/table.h
