# Goes over bzip2's own. CC compiles, and LINK links.
CC = arm-none-eabi-gcc --specs=nano.specs -DWITH_GCC
LINK = arm-none-eabi-gcc
MACHINE = -mcpu=cortex-m4 -mthumb -mfloat-abi=hard -mfpu=fpv4-sp-d16
CFLAGS = -Os
OBJECTS = start.o firmware.o blocksort.o huffman.o crctable.o randtable.o compress.o decompress.o bzlib.o

firmware.elf: $(OBJECTS)
	$(LINK) $(MACHINE) --specs=nano.specs --specs=rdimon.specs -nostartfiles -Tboard.ld -Wl,--gc-sections,-Map=firmware.map $^ -o $@

%.o: %.c
	$(CC) $(MACHINE) $(CFLAGS) -DBZ_NO_STDIO -ffunction-sections -fdata-sections -c $< -o $@

%.o: %.S
	$(CC) $(MACHINE) -c $< -o $@
