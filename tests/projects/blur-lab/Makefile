# A lab as it was handed out years ago: an old GPU, and a link by g++.
CUDA := $(dir $(shell which nvcc))..
ARCH := sm_35

blur: main.o kernel.o
	g++ -o $@ $^ -L$(CUDA)/lib64 -lcudart

main.o: main.cpp include/blur.h
	g++ -O2 -Iinclude -I$(CUDA)/include -c $<

kernel.o: kernel.cu include/blur.h
	nvcc -O3 -arch=$(ARCH) -Iinclude -c $<
